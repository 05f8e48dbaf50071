#compdef dtio
# Completion of dtio for zsh, after compinit: source <(dtio completion zsh)
_dtio() {
	local -a matches
	matches=(${(f)"$("${words[1]}" __complete "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
	if ((${#matches})); then
		compadd -a matches
	else
		_files
	fi
}
if [[ ${funcstack[1]} == _dtio ]]; then
	_dtio
else
	compdef _dtio dtio
fi
