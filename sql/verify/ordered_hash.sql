{{! _hash in a form that max takes. }}
_hash
