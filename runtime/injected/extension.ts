// The half of the page script that few calls need. The runtime loads it when main.ts asks, so that a plain step
// does not pay for sending and parsing it in each new document.
import { readDatabases, writeDatabases } from "./databases";
import { newsOf, noteFound, recognise } from "./heal/request";
import { findOne } from "./locate/target";
import { observers } from "./observers";
import { Refusal } from "./outcome";
import { extension } from "./parts";
import { endPose, pose } from "./pose";
import type { Request } from "./request";

async function observe(request: Partial<Request> & { observer: string; argument: never }): Promise<unknown> {
  const observer = observers[request.observer];
  if (!observer) throw new Refusal("usage", `there is no observer ${request.observer}`);
  return observer(request.locator ? await findOne(request as Request) : document, request.argument);
}

extension.healer = { newsOf, noteFound, recognise };
extension.operations = { endPose, observe, pose, readDatabases, writeDatabases };
