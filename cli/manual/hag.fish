# Completes hag's command line in fish. A row of the table is: owner, word, what it takes, help.

set -l table '@TABLE@'

set -g __hag_commands (string match -rg '^hag\t([a-z]\S*)' -- (string split \n -- $table))

# Whether the line so far is that command's. Flags may come before a verb.
function __hag_in -a owner
    for word in (commandline -opc)[2..]
        if contains -- $word $__hag_commands
            test $word = $owner
            return
        end
    end
    test $owner = hag
end

function __hag_right_after -a owner
    __hag_in $owner; and contains -- $owner hag (commandline -opc)[-1]
end

complete -c hag -f
for row in (string split \n -- $table)
    set -l fields (string split \t -- $row)
    set -l offer
    switch $fields[3]
        case file
            set offer -F
        case folder
            set offer -f -a '(__fish_complete_directories)'
        case '*|*'
            set offer -f -a (string replace -a '|' ' ' -- $fields[3])
        case '*'
            set offer -f
    end
    set -l inside -c hag -n "__hag_in $fields[1]"
    if test $fields[2] = '*'
        complete $inside $offer
    else if string match -q -- '-*' $fields[2]
        set -l spelling (string replace -r -- '^--' '--long-option=' $fields[2] | string replace -r -- '^-(\w)$' '--short-option=$1')
        if test $fields[3] = -
            complete $inside $spelling -d $fields[4]
        else
            complete $inside $spelling -r $offer -d $fields[4]
        end
    else
        complete -c hag -n "__hag_right_after $fields[1]" -a $fields[2] -d $fields[4]
    end
end
