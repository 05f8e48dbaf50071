# Completion of dtio for fish: dtio completion fish > ~/.config/fish/completions/dtio.fish
function __dtio_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -e words[1]
    set -l matches (command dtio __complete $words "$typed" 2>/dev/null)
    if set -q matches[1]
        printf '%s\n' $matches
    else
        __fish_complete_path "$typed"
    end
end
complete -c dtio -f -a '(__dtio_complete)'
