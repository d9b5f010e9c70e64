export { Orders as default } from "../pages";
