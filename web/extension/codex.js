import { mountPage } from "../ui/page.js";
import { extensionHost } from "./host.js";

mountPage(extensionHost(), { sample: false });
