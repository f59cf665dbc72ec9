export { eventually } from "@/packages/cache/tests/support/eventually";
