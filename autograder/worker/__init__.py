"""Load student code, confine it and serve calls to it. Nothing here imports pytest.

The trusted side is `launcher`, `client`, `watchdog` and `probe`. The worker's side is `zygote`,
`sandbox`, `server`, `loader`, `statements`, `names` and `rules`. Both speak `wire`, through
`endpoint`.
"""
