{{rows}} - (SELECT COUNT(*) FROM {{stage}})
