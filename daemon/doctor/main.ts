// `xonectl doctor` runs this when it can reach no daemon. The argument is the params of daemon.doctor, as JSON.
import { methods } from "../../shared/methods.ts";
import { openHome } from "../home.ts";
import { examine } from "./examine.ts";

const params = methods["daemon.doctor"].params.parse(JSON.parse(process.argv[2] ?? "{}"));
const findings = await examine(openHome(), params);
process.stdout.write(JSON.stringify(findings), () => process.exit(0));
