export const KB = 1024;
export const MB = 1024 * KB;

/** Input past one of these is refused with the code `limit`. */
export const limits = {
  /** One line sent to the daemon. */
  messageBytes: 8 * MB,
  /** Lists and objects within each other, in a message. */
  nesting: 32,
  /** Lists, objects and their members, in a message. Parsing costs far more for each than its one or two bytes. */
  values: 100_000,
  /** Requests in one message. */
  batch: 1000,
  /** On each socket. */
  connections: 500,
  /** On one connection. */
  watches: 1000,
  /** The messages of all connections whose end has not come. */
  unfinishedBytes: 32 * MB,
  /** What an agent says and prints in one turn. Past it the turn is cut. */
  turnOutputBytes: 1024 * MB,
  /** A brief, or one piece of feedback. */
  textBytes: 1 * MB,
  /** A file of tasks. */
  taskFileBytes: 2 * MB,
  tasksInFile: 2000,
  attachmentBytes: 20 * MB,
  taskAttachmentBytes: 50 * MB,
  /** The patch that `task.diff` returns. */
  patchBytes: 64 * MB,
};
