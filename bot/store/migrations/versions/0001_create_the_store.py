    op.bulk_insert(sa.table("revision", sa.column("token")), [{"token": secrets.token_hex(8)}])
