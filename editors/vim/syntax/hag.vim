" Highlights hag code. Most words of the language are names too, so what follows a word decides.
if exists('b:current_syntax')
  finish
endif
let s:saved_cpo = &cpo
set cpo&vim

" A very magic pattern for one of these words. A + joins the two words of a phrase.
function! s:any(...) abort
  return '<%(' . substitute(join(split(join(a:000)), '|'), '+', '\\s+', 'g') . ')>'
endfunction

" Where two groups match at one place, the later wins.
function! s:match(group, pattern) abort
  execute 'syntax match' a:group '~\v' . a:pattern . '~ display'
endfunction

let s:steps = s:any(
      \ 'back check click+at click close+tab dialog+accept dialog+dismiss doubleclick drag expect fail fill',
      \ 'focus forward hover key+down key+up load+session mouse+down mouse+move mouse+up new+tab open output',
      \ 'pdf press print reload rightclick save+session screenshot scroll+bottom scroll+down scroll+to',
      \ 'scroll+top scroll+up select skip switch+tab type uncheck upload viewport wait+until wait')
let s:roles = s:any(
      \ 'alert alertdialog application article banner blockquote button caption cell checkbox code',
      \ 'columnheader combobox complementary contentinfo definition deletion dialog directory document',
      \ 'emphasis feed figure form generic grid gridcell group heading img insertion link list listbox',
      \ 'listitem log main marquee math menu menubar menuitem menuitemcheckbox menuitemradio meter navigation',
      \ 'none note option paragraph presentation progressbar radio radiogroup region row rowgroup rowheader',
      \ 'scrollbar search searchbox separator slider spinbutton status strong subscript superscript switch',
      \ 'tab table tablist tabpanel term textbox time timer toolbar tooltip tree treegrid treeitem')
let s:joining = s:any('and as containing contains first from in into is last matches nth of on or to using with within')
let s:linking = s:any('being+level being by having map where')
let s:control = s:any('break catch continue else fn for if let return try while')
let s:starters = s:any('action context import mcp optional param retry schema secret session task test after+all',
      \ 'after+each before+each clean+up')
let s:clauses = s:any('finally')
let s:orders = s:any('tests+in+order')
let s:actions = s:any('ai ask extract js perform response')
let s:finders = s:any('all alt attr column css each label placeholder role testid text title xpath')
let s:reads = s:any('count html text value')
let s:pages = s:any('every+page')
let s:loops = s:any('parallel+for')
let s:states = s:any('checked disabled enabled expanded focused hidden in+viewport present pressed selected visible')
let s:types = s:any('boolean integer number string')
let s:constants = s:any('false null true')
let s:page = s:any('dialog title url')

let s:statement = '%(%(^|\{)\s*%(optional\s+)?)@80<='
let s:no_dot = '\.@1<!'
let s:no_key = '%(\??\s*:|\s*\=\=@!)@!'
let s:literal = '["'']|/\S.*/'
let s:operand = '%(\s+%(' . s:literal . '|[([0-9]|%(' . s:joining . ')@!\k))@='
let s:rest = '%(\s*%($|[#}])|\s+%([-"''([{]|/\S|\k))@='

call s:match('hagFunction', '<\k+\(@=')
call s:match('hagNumber', '<\d+%(\.\d+)?%([eE][-+]?\d+|ms|[smh])?>')
call s:match('hagConstant', s:no_dot . '%(' . s:constants . s:no_key . '|<page\.' . s:page . ')')
call s:match('hagConstant', '%(<%(is|being)\s+%(not\s+)?)@20<=' . s:states)
call s:match('hagType', '%([:[]\s*|<%(as|extract)\s+)@20<=%(' . s:types . '\(@!|<file%(\s+["''])@=)')
call s:match('hagOperator', s:no_dot . '%(' . s:joining . '|<not>)' . s:no_key)
call s:match('hagOperator', s:no_dot . s:linking . s:operand)
call s:match('hagFinder', s:no_dot . s:roles . '%(\s+%(' . s:literal . '))@=')
call s:match('hagFinder', '%(<role\s+)@20<=' . s:roles)
call s:match('hagFinder', s:no_dot . '%(' . s:finders . s:operand . '|' . s:reads . '%(\s+of>)@=)')
call s:match('hagFinder', s:no_dot . s:pages . '%(\s+of>)@=')
call s:match('hagStep', s:no_dot . '%(' . s:actions . s:operand . '|<%(download|extract)%(\s+\{)@=)')
call s:match('hagStep', s:statement . s:steps . s:rest)
call s:match('hagKeyword', s:statement . s:starters . '%(\s+%(["''([{]|\k))@=')
call s:match('hagKeyword', s:no_dot . s:control . s:no_key)
call s:match('hagKeyword', s:no_dot . s:loops)
call s:match('hagKeyword', s:no_dot . s:clauses . '%(\s*\{)@=')
call s:match('hagKeyword', s:statement . s:orders)
call s:match('hagPattern', '%(%(%(^|[-([{,:=|+])\s*)@20<=/|%(\k\s+)@20<=/\s@!)%(\\.|\[%(\\.|[^]\\])*\]|[^/\\[])+/\a*')

syntax match hagComment /#.*/ contains=@Spell
syntax match hagEscape /\\u{\x\+}\|\\./ contained
syntax region hagText start=/"/ end=/"\|$/ contains=hagEscape,hagInsertion
syntax region hagText start=/'/ end=/'\|$/
syntax region hagLongText start=/"""/ end=/""""\@!/
syntax region hagInsertion matchgroup=hagEscape start=/\${/ end=/}\|$/ contained contains=@hagCode,hagBraces
syntax region hagBraces start=/{/ end=/}\|$/ contained contains=@hagCode,hagBraces
syntax cluster hagCode contains=hagFunction,hagNumber,hagConstant,hagOperator,hagFinder,hagPattern,hagText

" Both ends of long text look the same.
syntax sync fromstart

highlight default link hagComment Comment
highlight default link hagConstant Constant
highlight default link hagEscape SpecialChar
highlight default link hagFinder Identifier
highlight default link hagFunction Function
highlight default link hagKeyword Keyword
highlight default link hagLongText String
highlight default link hagNumber Number
highlight default link hagOperator Operator
highlight default link hagPattern String
highlight default link hagStep Statement
highlight default link hagText String
highlight default link hagType Type

let b:current_syntax = 'hag'
let &cpo = s:saved_cpo
unlet s:saved_cpo
