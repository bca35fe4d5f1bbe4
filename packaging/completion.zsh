#compdef orrery orrery-client orrery-view
# Completion for Orrery's programs, which work out the answers themselves.
local -a lines
lines=(${(f)"$(${(Q)~words[1]} --complete "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
case $lines[1] in
:files) compset -P '--[^=]#='; _files ;;
:folders) compset -P '--[^=]#='; _files -/ ;;
*=$'\t'*) lines=("${(@)lines/$'\t'/:}"); _describe key lines -S '' ;;
*) lines=("${(@)lines/$'\t'/:}"); _describe word lines ;;
esac
