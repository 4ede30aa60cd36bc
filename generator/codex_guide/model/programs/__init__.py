"""What common programs do, as far as their words show it."""

UV_CACHE_VARIABLE = "UV_CACHE_DIR"
# No other project runs what is cached here. Of the installers, only uv both takes a relative
# folder and makes Git ignore it.
OWN_UV_CACHE = ".uv-cache"
