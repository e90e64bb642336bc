{{! There is no max of bytea. }}
encode(_hash, 'hex')
