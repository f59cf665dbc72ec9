export { isPooled } from "./connect.ts";
export { checkTriggers, grant, install, uninstall } from "./install.ts";
export { ANNOUNCED_TAGS_SQL } from "./outbox.ts";
export { installSql } from "./triggers.ts";
