# Gives the workers an Intel or AMD GPU. docs/deployment.md says how to use it.
services:
  worker:
    build:
      args:
        DRIVERS: va-driver-all
    environment:
      FFLEET_HARDWARE: auto
    devices: ["/dev/dri:/dev/dri"]
    # The number of the host's render group, which owns /dev/dri/renderD*.
    group_add: ["${RENDER_GROUP:?set it in docker/.env}"]
