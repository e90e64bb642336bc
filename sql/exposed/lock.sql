{{! Keeps other writers from a persisted view, where writers of different tables run at once. }}
