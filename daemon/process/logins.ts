/** The `name:password` or the bare token in an address. A password may itself hold an `@`. */
const LOGIN = /(?<=\b(?:https?|socks\w*):\/\/)([^\s/"']+)@/gi;

/** Whether a variable, or a line of settings, names a network proxy. Go's "proxy" is a registry. */
export function namesProxy(setting: string): boolean {
  return /^\s*["']?[\w.-]*(?<!go)proxy["']?([\s=:]|$)/i.test(setting);
}

export function withoutLogins(text: string): string {
  return text.replace(LOGIN, "");
}

/** The secret part of each login in `text`. */
export function passwordsIn(text: string): string[] {
  return Array.from(text.matchAll(LOGIN), ([, login = ""]) => login.replace(/^[^:]*:(?=.)|:$/, ""));
}
