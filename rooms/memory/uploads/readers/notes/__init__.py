"""The one way from blocks to notes, whatever format the blocks came from."""
