using System;
using System.Runtime.InteropServices;

namespace Orrery {
    /// <summary>Turns views into lists of shapes to paint. orrery_picture.h says what each member means.</summary>
    public sealed unsafe class OrreryPicture : SafeHandle {
        public OrreryPicture() : base(IntPtr.Zero, true) { SetHandle(Orrc.orrc_picture_create()); }

        /// <summary>Call it once after each Update. The result lasts until the next of either.</summary>
        public OrrcDrawData Draw(OrreryClient client, OrrcWindow window) =>
            *Orrc.orrc_picture_draw(this, client.IsClosed ? null : client.view, ref window);

        /// <summary>Says that you have decoded an asset. Until then, whatever needs it is a shape, or is silent.</summary>
        public void Ready(string hash) => Orrc.orrc_picture_ready(this, OrrcText.Checked(hash));

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle() {
            Orrc.orrc_picture_destroy(handle);
            return true;
        }
    }
}
