"""Every generated word, from the catalogs to the screen.

A builder (`answers`, `findings`, `explain`, `needs`) words what `advice/` finds as the blocks of
`tree`. A renderer (`plain`, `html`) lays blocks out, and `data` gives the same answers as JSON.
"""
