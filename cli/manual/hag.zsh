#compdef hag
# Completes hag's command line in zsh. A row of the table is: owner, word, what it takes, help.

local table='@TABLE@'

local command=hag previous=${words[CURRENT-1]} operands=- wanted=- at row
local -a fields flags next
if [[ $PREFIX == --*=* ]]; then
  previous=${PREFIX%%=*}
  compset -P 1 '*='
fi
# Flags may come before a verb.
for ((at = 2; at < CURRENT; at++)); do
  [[ ${words[at]} != -* && $table == *$'\nhag\t'"${words[at]}"$'\t'* ]] || continue
  command=${words[at]}
  break
done

for row in ${(f)table}; do
  fields=("${(@ps:\t:)row}")
  [[ ${fields[1]} == "$command" ]] || continue
  case ${fields[2]} in
    '*') operands=${fields[3]} ;;
    -*)
      flags+=("${fields[2]}:${fields[4]}")
      [[ ${fields[2]} == "$previous" ]] && wanted=${fields[3]}
      ;;
    *) [[ $command == hag ]] || ((at + 1 == CURRENT)) && next+=("${fields[2]}${fields[4]:+:}${fields[4]}") ;;
  esac
done

if [[ $wanted == - ]]; then
  if [[ $PREFIX == -* ]]; then
    _describe -t options option flags
    return
  elif (($#next > 0)); then
    _describe -t commands command next
    return
  fi
  wanted=$operands
fi
case $wanted in
  file) _files ;;
  folder) _files -/ ;;
  *'|'*) compadd -- ${(s:|:)wanted} ;;
  *) return 1 ;;
esac
