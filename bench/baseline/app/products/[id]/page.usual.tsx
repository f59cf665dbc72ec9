export { generateMetadata, generateStaticParams, ProductPage as default } from "../../../product-page";

export const revalidate = 60;
