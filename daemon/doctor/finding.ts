import { messageOf, Refusal } from "../../shared/errors.ts";
import type { Finding } from "../../shared/status.ts";

/** The ways to report on one subject. */
export function about(subject: string) {
  const finding = (status: Finding["status"], message: string, next: string | null = null): Finding => ({
    subject,
    status,
    message,
    next,
  });
  return {
    ok: (message: string) => finding("ok", message),
    skipped: (message: string) => finding("skipped", message),
    warning: (message: string, next: string | null) => finding("warning", message, next),
    fault: (message: string, next: string) => finding("fault", message, next),
    /** A check that throws has found a fault, and the other checks go on. */
    thrown: (error: unknown, again = "xonectl doctor") =>
      finding("fault", messageOf(error), error instanceof Refusal ? error.next : `Put that right, then: ${again}`),
  };
}

export const isFault = ({ status }: Finding) => status === "fault";
