" Indents what is inside brackets by one step.
if exists('b:did_indent')
  finish
endif
let b:did_indent = 1

setlocal autoindent indentexpr=HagIndent(v:lnum) indentkeys=0},0],0),!^F,o,O
let b:undo_indent = 'setlocal autoindent< indentexpr< indentkeys<'

function! HagIndent(line) abort
  let above = prevnonblank(a:line - 1)
  if above == 0 || synIDattr(synID(a:line, 1, 0), 'name') ==# 'hagLongText'
    return -1
  endif
  let opens = getline(above) =~# '[[({]\s*\%(#[^"'']*\)\=$' && getline(above) !~# '^\s*#'
  let closes = getline(a:line) =~# '^\s*[])}]'
  return max([0, indent(above) + (opens - closes) * shiftwidth()])
endfunction
