export * from "./badge";
export * from "./button";
export * from "./card";
export * from "./dialog";
export { Input } from "./input";
