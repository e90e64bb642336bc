{{! A number too wide for a decimal, less the zeros at the end of its fraction. Here it has none. }}
{{column}}
