{{! Keeps other writers from recording the same change, where they run at once. }}
