{{! The digest of the text `encoding`. }}
{{>hash/digest_open}}{{encoding}}{{>hash/digest_close}}
