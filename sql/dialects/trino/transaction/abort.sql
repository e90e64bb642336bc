ALTER VIEW {{object}} RENAME TO {{aborted}}
