"""Turn a file's bytes into passages that stand on their own. Nothing here touches the database."""
