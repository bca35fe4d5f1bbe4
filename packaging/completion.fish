# Completion for Orrery's programs, which work out the answers themselves.
function __orrery_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l lines (command $words[1] --complete $words[2..] "$typed" 2>/dev/null)
    set -l flag (string match -r -- '^--[^=]+=' "$typed")
    set -l path (string replace -r -- '^--[^=]+=' '' "$typed")
    switch "$lines[1]"
        case :files
            string join \n -- "$flag"(__fish_complete_path "$path")
        case :folders
            string join \n -- "$flag"(__fish_complete_directories "$path")
        case '*'
            string join \n -- $lines
    end
end

complete -c (basename (status filename) .fish) -f -a '(__orrery_complete)'
