{{! What a window needs in order to number rows as they come. }}
