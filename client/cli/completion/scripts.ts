/**
 * Each script hands the words so far to xonectl, so it never goes out of date. The answer is ":files", ":folders", or
 * lines of a word, a tab and a description. No script evaluates any of it.
 */
export const SCRIPTS = {
  bash: `_xonectl() {
  local word rest current=$2
  COMPREPLY=()
  while IFS=$'\\t' read -r word rest; do
    case $word in
      :files) compopt -o default 2>/dev/null ;;
      :folders) compopt -o dirnames 2>/dev/null ;;
      *) COMPREPLY+=("$word") ;;
    esac
  done < <(xonectl completion bash -- "\${COMP_WORDS[@]:1:COMP_CWORD-1}" "$current" 2>/dev/null)
}
complete -F _xonectl xonectl
`,
  zsh: `#compdef xonectl
_xonectl() {
  local -a lines
  lines=(\${(f)"$(xonectl completion zsh -- "\${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
  case $lines[1] in
    :files) compset -P '--*='; _files ;;
    :folders) compset -P '--*='; _files -/ ;;
    *) lines=("\${(@)lines/$'\\t'/:}"); _describe -V xonectl lines ;;
  esac
}
if [[ $funcstack[1] == _xonectl ]]; then _xonectl "$@"; else compdef _xonectl xonectl; fi
`,
  fish: `function __xonectl_complete
    set -l earlier (commandline -opc)
    set -l current (commandline -ct)
    set -l lines (xonectl completion fish -- $earlier[2..] "$current" 2>/dev/null)
    switch "$lines[1]"
        case :files
            __fish_complete_path "$current"
        case :folders
            __fish_complete_directories "$current"
        case '*'
            string join \\n -- $lines
    end
end
complete -c xonectl -f -k -a '(__xonectl_complete)'
`,
};
