{{! What keeps the engine from hashing a row again for each use. }}
