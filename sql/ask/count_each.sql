SELECT COUNT(*)
{{>ask/each_pair}}
