# Gives the workers an NVIDIA GPU. docs/deployment.md says how to use it.
services:
  worker:
    environment:
      FFLEET_HARDWARE: auto
    deploy:
      resources:
        reservations:
          # Without `video`, the toolkit leaves out the encoder's library.
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu, compute, video] }]
