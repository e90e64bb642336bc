{{! A value on which the condition raises an error gives NULL. }}
TRY(({{condition}}))
