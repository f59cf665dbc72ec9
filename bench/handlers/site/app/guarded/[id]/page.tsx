export { default, generateStaticParams } from "../../posts/[id]/page";
