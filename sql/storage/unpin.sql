-- The pins of earlier models go. Those that are still needed are put back.
UPDATE {{versions}} SET _pinned = FALSE
WHERE {{>storage/is_pinned_by_model}}
