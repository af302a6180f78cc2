autocmd BufNewFile,BufRead *.hag setlocal filetype=hag
