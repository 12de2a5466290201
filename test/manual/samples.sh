# Makes, in the current folder, the files that the README and the guides assume a reader to have.
make() { ffmpeg -nostdin -v error -f lavfi -i "$@"; }
mkdir -p media/raw recordings Videos Films

make testsrc2=s=160x90:d=1 -f lavfi -i sine=d=1 -c:v mpeg4 media/raw/talk.mov
make smptebars=s=160x90:d=1 -c:v mpeg4 media/raw/demo.avi
cp media/raw/demo.avi "Videos/Heat (1995).avi"
make testsrc2=s=96x64:d=1,gblur=sigma=3 -c:v ffv1 "Films/Alien (1979).mkv"

make sine=d=4 recordings/ep1.wav
make sine=d=95:r=8000 episode-12.wav # long enough for the guide's chapters
make sine=f=660:d=1 intro.mp3
cp intro.mp3 outro.mp3
cp intro.mp3 advert.mp3
make sine=f=330:d=95:r=8000 guest-12.wav
make testsrc2=s=64x64 -frames:v 1 cover.jpg
