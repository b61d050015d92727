CREATE TABLE article (id int PRIMARY KEY, title text NOT NULL, body text NOT NULL);
INSERT INTO article VALUES
  (1, 'Bells', 'A bell is cast from bronze.'),
  (2, 'Unwritten', '');
