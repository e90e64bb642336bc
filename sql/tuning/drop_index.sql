{{! Drops `index`, on an engine that has use for it. }}
