# Completes hag's command line in bash. A row of the table is: owner, word, what it takes, help.
# shellcheck shell=bash disable=SC2016

_hag_table='@TABLE@'

_hag() {
  local current=$2 previous=$3 command=hag at owner word takes operands=- wanted=-
  local -a flags=() words=()
  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
  # Flags may come before a verb.
  for ((at = 1; at < COMP_CWORD; at++)); do
    [[ ${COMP_WORDS[at]} != -* && $_hag_table == *$'\nhag\t'"${COMP_WORDS[at]}"$'\t'* ]] || continue
    command=${COMP_WORDS[at]}
    break
  done

  while IFS=$'\t' read -r owner word takes _; do
    [[ $owner == "$command" ]] || continue
    case $word in
      '*') operands=$takes ;;
      -*)
        flags+=("$word")
        [[ $word == "$previous" ]] && wanted=$takes
        ;;
      *) [[ $command == hag ]] || ((at + 1 == COMP_CWORD)) && words+=("$word") ;;
    esac
  done <<<"$_hag_table"

  if [[ $wanted != - ]]; then
    words=()
  elif [[ $current == -* ]]; then
    words=("${flags[@]}")
  elif ((${#words[@]} == 0)); then
    wanted=$operands
  fi
  case $wanted in
    file) compopt -o default ;;
    folder) compopt -o dirnames ;;
    *'|'*) IFS='|' read -ra words <<<"$wanted" ;;
  esac
  COMPREPLY=()
  for word in "${words[@]}"; do
    if [[ $word == "$current"* ]]; then COMPREPLY+=("$word"); fi
  done
}

complete -F _hag hag
