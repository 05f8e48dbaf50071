# Completion of dtio for bash: source <(dtio completion bash)
_dtio() {
	local line=${COMP_LINE:0:COMP_POINT} words typed kept word
	read -ra words <<<"${line//[\'\"]/}"
	[[ $line == *[[:space:]] ]] && words+=("")
	# Bash replaces only what follows the last = or : of a word.
	typed=${words[${#words[@]} - 1]}
	kept=${typed%"${typed##*[=:]}"}
	COMPREPLY=()
	while IFS= read -r word; do
		printf -v word %q "${word#"$kept"}"
		COMPREPLY+=("${word//\\,/,}")
	done < <("${words[0]}" __complete "${words[@]:1}" 2>/dev/null)
}
complete -o default -F _dtio dtio
