{{target}}
