// The entry point. The runtime calls `hag.call` in the isolated world of a frame; see runtime/browser/context/script.hpp.
import { delay, nextFrame, runsCallbacks, watch } from "./activity";
import { orderClock } from "./clock/operation";
import { awaitAnswer, type Call, type Caution, hasTimersPending, noteInput, requireEffectsDone } from "./effects";
import { makeFileHolder, readHeldFile, receiveFiles } from "./input/files";
import { survey } from "./locate/frames";
import { ownLocator } from "./locate/generate";
import { disarm, guardNothing, heldButton, verdict, witness } from "./input/guard";
import { Absence, EntersFrame, Obstacle, Refusal } from "./outcome";
import { readItems } from "./read-items";
import { changeSinceRead, read, state } from "./reads";
import { extension, type Operations } from "./parts";
import { elementOf, nextNumber, refOf, resumeNumbering } from "./locate/refs";
import { type Request, waitsSoFar } from "./request";
import { prepareSelect, prepareUpload } from "./input/choices";
import { apply } from "./input/direct";
import { nextChoosingMove } from "./input/dropdown";
import { aim, awaitChecked, passThrough } from "./input/pointer";
import { reveal, scrollPanel } from "./input/scroll";
import { awaitTaken, editorHolds, focusedField, pasteIntoEditor, prepareKeys, targetField } from "./input/typing";
import { makeGesture, planGesture } from "./input/unplaced";
import { readSessionStorage, readStorage, writeStorage } from "./storage";
import { explainMiss, findOne, theOne } from "./locate/target";

const operations: Operations = {
  aim,
  apply,
  awaitAnswer,
  awaitChecked,
  awaitTaken,
  changeSinceRead,
  disarm,
  editorHolds,
  explainMiss,
  focusedField,
  heldButton,
  makeFileHolder,
  makeGesture,
  nextChoosingMove,
  orderClock,
  passThrough,
  pasteIntoEditor,
  planGesture,
  prepareKeys,
  prepareSelect,
  prepareUpload,
  read,
  readHeldFile,
  readItems,
  readSessionStorage,
  readStorage,
  reveal,
  scrollPanel,
  state,
  survey,
  targetField,
  verdict: () => verdict(),
  witness,
  writeStorage,
  guardNothing: () => {
    guardNothing();
    return focusedField();
  },
  reference: async (request: Request) => refOf(await findOne(request)),
  ownLocator: (request: Request) => ownLocator(theOne(request, () => true)),
  address: () => ({ url: location.href, title: document.title }),
  nextFrame: () => (runsCallbacks() ? nextFrame() : null),
  nextTask: () => (runsCallbacks() ? delay(0) : null),
};

interface Envelope extends Call {
  operation: string;
  firstRef: number;
  confirmedRef: number;
  caution?: Caution;
}

function replyTo(error: unknown, isLast: boolean): object {
  if (error instanceof EntersFrame) return { entersFrame: true };
  if (error instanceof Obstacle) return { obstacle: error.message, isAbsence: error instanceof Absence, hints: isLast ? error.explain() : [] };
  if (error instanceof Refusal) return { [error.kind]: error.message, hints: error.hints };
  throw error;
}

// Calls and replies travel as text, which the protocol passes on faster than a tree, and at any depth.
async function call(text: string): Promise<string> {
  const envelope = JSON.parse(text) as Envelope;
  const operation = operations[envelope.operation] ?? extension.operations?.[envelope.operation];
  if (!operation || (envelope.heal && !extension.healer)) return JSON.stringify({ needsExtension: true });
  watch(document);
  resumeNumbering(envelope.firstRef, envelope.confirmedRef);
  const waits = waitsSoFar();
  let reply: object;
  try {
    if (envelope.caution) await requireEffectsDone(envelope, envelope.caution);
    reply = { value: await operation(envelope as never), descriptor: extension.healer?.newsOf(envelope) };
    if (envelope.isInput) noteInput(envelope);
  } catch (error) {
    reply = replyTo(error, envelope.isLast ?? false);
  }
  return JSON.stringify({ ...reply, nextRef: nextNumber(), hasTimersPending: hasTimersPending(), hasWaited: waitsSoFar() > waits });
}

Object.assign(globalThis, { hag: { call, elementOf, receiveFiles } });
