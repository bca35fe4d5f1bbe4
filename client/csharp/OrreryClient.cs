using System;
using System.Diagnostics;
using System.Net.Sockets;
using System.Runtime.InteropServices;
using System.Threading.Tasks;

namespace Orrery {
    public enum OrreryState { Connecting, Open, Reconnecting, Refused, Closed }

    /// <summary>
    /// One stay in a room, over as many TCP connections as it takes. Use it from one thread; no call waits. It is also
    /// the handle that the functions of <see cref="Orrc"/> take. orrery_client.h says what each member of a view means.
    /// </summary>
    public sealed unsafe class OrreryClient : SafeHandle {
        const double SilenceMaxS = 8, RetryFirstS = 0.25, RetryLongestS = 4;
        const int ReadsPerUpdateMax = 64;

        readonly string host;
        readonly int port;
        readonly byte[] buffer = new byte[65536];
        readonly Stopwatch clock = Stopwatch.StartNew();
        readonly Random random = new Random(Guid.NewGuid().GetHashCode());
        Task<TcpClient> dialling;
        Socket socket;
        double updatedS, silentS, retryAtS;
        int attempts;
        internal OrrcView* view;

        public OrreryState State { get; private set; }
        /// <summary>Why the last connection ended, as "lost" or a code of the protocol. Empty once one gets in.</summary>
        public string ErrorCode { get; private set; } = "";
        public string ErrorMessage { get; private set; } = "";
        /// <summary>Turn it off if you bring your own images and sounds.</summary>
        public bool FetchesFiles { get; set; } = true;
        public OrrcStatus Status => Orrc.orrc_read_status(this);
        double NowS => clock.Elapsed.TotalSeconds;

        /// <summary>The first Update starts to connect.</summary>
        public OrreryClient(string host, int port, OrrcOptions options) : base(IntPtr.Zero, true) {
            if (port < 1 || port > 65535) throw new ArgumentException("A port is from 1 to 65535.");
            if (options.Unframed) throw new ArgumentException("Unframed is for a WebSocket, and this client uses TCP.");
            OrrcText.Checked(options.Name + options.Room + options.Password + options.Ticket + options.Token + options.Guest);
            this.host = OrrcText.Checked(host);
            this.port = port;
            SetHandle(Orrc.orrc_create(options));
            if (IsInvalid) throw new ArgumentException("A text of the options is longer than the protocol allows.");
        }

        /// <summary>
        /// Call it once a frame. False while there is nothing to show. The view's lists and texts are the core's own
        /// memory: copy what you need after the next Update or Dispose.
        /// </summary>
        public bool Update(out OrrcView shown) {
            double nowS = NowS;
            silentS += Math.Min(nowS - updatedS, 1); // A program that stalls has asked the server nothing.
            updatedS = nowS;
            if (socket == null && State < OrreryState.Refused && nowS >= retryAtS) Dial();
            if (socket != null) Receive();
            if (silentS > SilenceMaxS && (socket != null || dialling != null)) Lose("The server does not answer.");
            for (OrrcFile* file; FetchesFiles && (file = Orrc.orrc_wanted_file(this)) != null;)
                Orrc.orrc_download_file(this, file->Hash.ToString());
            view = Orrc.orrc_frame(this, NowS);
            Flush();
            shown = view == null ? default(OrrcView) : *view;
            return view != null;
        }

        /// <summary>Holds until the next: a stick from -1 to 1, radians, and bits such as Orrc.Fire.</summary>
        public void Steer(double moveX, double moveY, double aim, uint buttons = 0) {
            var input = new OrrcInput { MoveX = moveX, MoveY = moveY, Aim = aim, Buttons = buttons };
            Orrc.orrc_steer(this, ref input, NowS);
            Flush();
        }

        /// <summary>A line of chat. False if it is too long.</summary>
        public bool Say(string text, bool toTeam = false) => Orrc.orrc_say(this, OrrcText.Checked(text), toTeam);

        /// <summary>Answers the view's question. The first choice is 1.</summary>
        public void Choose(long choice) => Orrc.orrc_choose(this, choice);

        /// <summary>Ends the stay and frees the ship at once, where Dispose alone leaves the ship waiting.</summary>
        public void Leave() {
            Orrc.orrc_leave(this);
            Flush();
            HangUp(OrreryState.Closed);
        }

        void Dial() {
            if (dialling == null) {
                dialling = Task.Factory.StartNew(Open, TaskCreationOptions.LongRunning);
                silentS = 0;
            } else if (dialling.IsFaulted) {
                Lose($"Cannot reach {host}:{port}: {dialling.Exception.GetBaseException().Message}");
            } else if (dialling.IsCompleted) {
                socket = dialling.Result.Client;
                silentS = 0;
                Orrc.orrc_connect(this);
            }
        }

        TcpClient Open() => new TcpClient(host, port) { NoDelay = true, Client = { Blocking = false } };

        void Receive() {
            for (int reads = 0; reads < ReadsPerUpdateMax && socket.Poll(0, SelectMode.SelectRead); reads++) {
                int size = socket.Receive(buffer, 0, buffer.Length, SocketFlags.None, out SocketError error);
                if (error == SocketError.WouldBlock) break;
                if (size <= 0) {
                    Lose("The connection was lost.");
                    return;
                }
                silentS = 0;
                fixed (byte* bytes = buffer)
                    if (Orrc.orrc_receive(this, bytes, (UIntPtr)size, NowS)) continue;
                Fail(Status.ErrorCode.ToString(), Status.ErrorMessage.ToString(), Status.Retry);
                return;
            }
            if (State == OrreryState.Open || !Status.Joined) return;
            State = OrreryState.Open;
            ErrorCode = ErrorMessage = "";
            attempts = 0;
        }

        // What does not fit waits in the core, and the next read finds out about a broken connection.
        void Flush() {
            OrrcBytes output = Orrc.orrc_output(this);
            int size = Math.Min(output.Data.Length, buffer.Length);
            if (socket == null || size == 0) return;
            output.Data.Slice(0, size).CopyTo(buffer);
            size = socket.Send(buffer, 0, size, SocketFlags.None, out SocketError error);
            if (error == SocketError.Success) Orrc.orrc_sent(this, (UIntPtr)size);
        }

        // What the server said as it went explains more than the failed attempts since.
        void Lose(string message) => Fail(ErrorCode == "" ? "lost" : ErrorCode, ErrorCode == "" ? message : ErrorMessage, true);

        // Somebody who never got in is told at once; only a stay that has begun is kept up.
        void Fail(string code, string message, bool retry) {
            ErrorCode = code;
            ErrorMessage = message;
            HangUp(retry && Status.Welcomes > 0 ? OrreryState.Reconnecting : OrreryState.Refused);
            // Spread out, so that a restarted server does not get everybody back in one instant.
            retryAtS = NowS + Math.Min(RetryLongestS, RetryFirstS * Math.Pow(2, attempts++)) * (1 - random.NextDouble() / 2);
        }

        void HangUp(OrreryState state) {
            State = state;
            if (!IsClosed) Orrc.orrc_disconnect(this);
            socket?.Close();
            dialling?.ContinueWith(late => { if (late.Exception == null) late.Result.Close(); }, TaskScheduler.Default);
            socket = null;
            dialling = null;
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override void Dispose(bool disposing) {
            if (disposing) HangUp(OrreryState.Closed);
            base.Dispose(disposing);
        }

        protected override bool ReleaseHandle() {
            Orrc.orrc_destroy(handle);
            return true;
        }
    }
}
