-- Why the filter dropped a finding is a field. Release 0.1.0 had only the sentence.
UPDATE report_parts SET json = json_set(json, '$.drop_cause', 'source_gone')
WHERE kind = 'findings' AND json_extract(json, '$.verdict') = 'DROP'
    AND json_extract(json, '$.reason') LIKE 'The source cannot be read%';
