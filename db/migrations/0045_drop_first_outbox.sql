-- The cache library has its own, in the schema cho_pho_cache. What these still owed the edges is covered by the purge
-- of everything with which its first epoch begins.
DROP TABLE outbox, purge_queue;
